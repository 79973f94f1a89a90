"""The writer's page, its API, and LanguageTool's protocol."""
