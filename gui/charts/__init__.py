"""The Overview, Map and Time views. They draw what they are given, and fetch nothing."""
