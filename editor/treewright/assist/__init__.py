"""The host of parser plugins: their contract, their models, and running and training them."""
