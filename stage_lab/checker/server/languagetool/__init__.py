"""LanguageTool's HTTP protocol, which LibreOffice, browser add-ons and editors speak."""
