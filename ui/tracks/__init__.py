"""Driving on the user's own scenes."""
