"""The Whoosh index on disk, written and read in bulk with NumPy.

Whoosh keeps its postings as pickles. Here they are laid out opcode by opcode, with numbers of a
fixed width. So stock Whoosh loads them as its own, whole arrays of them are written at a time,
and a search picks the numbers out by their offsets: Docgrove never unpickles anything.
"""
