"""C# as it is written: files, syntax and the classes that they declare."""
