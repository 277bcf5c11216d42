"""C# for Unity: a component that carries out a tune, and one that records a drive."""

from workbench.csharp.script import RECORDER_NAME, Script, recorder_source, script_for
from workbench.csharp.tune import tune_json

__all__ = ["RECORDER_NAME", "Script", "recorder_source", "script_for", "tune_json"]
