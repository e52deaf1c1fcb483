# Reads the artifacts of all earlier jobs. Settings go in debrief.toml.
debrief:
  # The only stage that every project has after its tests. It comes after deploy too: to guard a
  # deployment, give this job a stage of its own.
  stage: .post
  image: $DEBRIEF_IMAGE
  # A pipeline with no tests would go red, so this job joins only those that usually have them.
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
      when: always
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH && $CI_PIPELINE_SOURCE =~ /^(push|web)$/
      when: always
  variables:
    # The jobs of earlier stages are the tests, and their failures count.
    DEBRIEF_GATHERS: "true"
  # The project's defaults are for its own images.
  before_script: []
  after_script: []
  cache: []
  services: []
  script:
    - debrief --junit --cobertura --html
  coverage: '/^Coverage: \d+\.\d+%/'
  artifacts:
    when: always
    # The reports quote source. By default guests could read them, and guests may not read the code.
    access: developer
    # Later pipelines fetch their baseline from here.
    paths:
      - debrief-results/
    reports:
      junit: debrief-results/junit-results.xml
      coverage_report:
        coverage_format: cobertura
        path: debrief-results/cobertura.xml
