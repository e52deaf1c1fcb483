# Runs last, on the artifacts of all earlier jobs. Settings go in debrief.toml.
debrief:
  stage: .post
  image: $DEBRIEF_IMAGE
  rules:
    - when: always
  # The project's defaults are for its own images.
  before_script: []
  after_script: []
  cache: []
  services: []
  script:
    - debrief --junit --cobertura
  coverage: '/^Coverage: \d+\.\d+%/'
  artifacts:
    when: always
    # Later pipelines fetch their baseline from here.
    paths:
      - debrief-results/
    reports:
      junit: debrief-results/junit-results.xml
      coverage_report:
        coverage_format: cobertura
        path: debrief-results/cobertura.xml
