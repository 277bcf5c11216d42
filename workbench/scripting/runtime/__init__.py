"""What the evaluator and the library share: values, the flow of control, and limits."""
