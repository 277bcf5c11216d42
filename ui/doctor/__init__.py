"""The Doctor dock: why the open car misbehaves, kept up to date as it is edited."""
