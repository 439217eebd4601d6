"""The page in Chromium. This is a package, so that one browser and one server serve all of it."""
