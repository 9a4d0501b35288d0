"""Everything that Docgrove does to a library. `engine.library.Library` is the way in."""
