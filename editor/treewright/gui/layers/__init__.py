"""The views of the layers of meaning. Each module is imported when its view is first opened."""
