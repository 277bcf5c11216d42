"""Walks the C# once, and leaves a graph of all that it may do."""
