"""The inspector, generated from the parameter declarations."""
