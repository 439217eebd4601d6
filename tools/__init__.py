"""Programs that rebuild the data that the package ships."""
