# Add to .gitlab-ci.yml, and set the CI/CD variable MCHECK_REPOSITORY to the
# git URL from which you get mcheck.
mcheck:
  image: golang:1.26
  parallel: 4
  timeout: 30m
  before_script:
    - git clone --depth 1 "$MCHECK_REPOSITORY" /tmp/mcheck
    - go install -C /tmp/mcheck ./cmd/mcheck
  script:
    - mcheck gate --shard "${CI_NODE_INDEX:-1}/$CI_NODE_TOTAL" --junit reports/junit.xml --traces reports/traces
  artifacts:
    when: always
    paths:
      - reports
    reports:
      junit: reports/junit.xml
