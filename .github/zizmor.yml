rules:
  unpinned-uses:
    config:
      policies:
        # GitHub's own actions, and those of the registries that are published to.
        actions/*: ref-pin
        pypa/*: ref-pin
        rust-lang/*: ref-pin
