# Add to .gitlab-ci.yml, and fill in the two variables.
mcheck:
  image: golang:1.26
  parallel: 4
  timeout: 30m
  variables:
    MCHECK_REPOSITORY: https://example.com/mcheck.git # where you get mcheck
    MCHECK_COMMIT: fill-in # a commit's full hash, or a tag
  before_script:
    - git clone "$MCHECK_REPOSITORY" /tmp/mcheck
    - git -C /tmp/mcheck checkout --detach "$MCHECK_COMMIT"
    - go install -C /tmp/mcheck ./cmd/mcheck
  script:
    - mcheck gate --shard "${CI_NODE_INDEX:-1}/$CI_NODE_TOTAL" --junit reports/junit.xml --traces reports/traces
  artifacts:
    when: always
    paths:
      - reports
    reports:
      junit: reports/junit.xml
