"""What the window remembers from one start to the next."""

from PySide6.QtCore import QSettings

from workbench.library import user_folder


def settings() -> QSettings:
    return QSettings(str(user_folder() / "settings.ini"), QSettings.Format.IniFormat)
