paths:
  .github/workflows/*.yml:
    ignore:
      # The entry point is a path in the image, which actionlint looks for in the repository.
      - file "/usr/local/bin/debrief" does not exist
