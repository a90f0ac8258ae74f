"""Glossed texts from ELAN and FLEx: from tiers, by the user's mapping, to sentences."""
