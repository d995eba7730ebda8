"""The experiments of five papers, rerun on open speech. See docs/development/studies.md."""
