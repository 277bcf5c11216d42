"""The bundled cars, as TOML files beside this one."""
