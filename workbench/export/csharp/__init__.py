"""C# for Unity: the scripts that carry out a tune, and one that records a drive."""

from workbench.export.csharp.script import RECORDER_NAME, recorder_source, script_for
from workbench.export.csharp.sources import package_scripts
from workbench.export.csharp.tune import tune_json

__all__ = ["RECORDER_NAME", "package_scripts", "recorder_source", "script_for", "tune_json"]
