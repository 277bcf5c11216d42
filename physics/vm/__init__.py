"""The machine that runs the op lists to which a user's scripts are compiled."""
