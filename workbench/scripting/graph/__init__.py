"""What scripts work out, as a graph of numbers, and the op lists that are made from it."""
