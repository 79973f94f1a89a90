# For `language: python`, pre-commit installs the top of this repository, which is the whole lab.
# So this hook runs the installed stage-lab. docs/checker.md has one that installs it.
- id: stage-lab
  name: Easy Language
  description: Shows where a German text breaks the rules of Easy Language.
  entry: stage-lab check
  language: system
  files: (?i)\.(txt|md|markdown|mdown|mkd|mdx|html?|xhtml|docx|odt|fodt|pdf)$
  require_serial: true  # The model starts once.
