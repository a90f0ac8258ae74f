"""Raw text into sentences, tokens and words, by small classifiers that train in a second or two."""
