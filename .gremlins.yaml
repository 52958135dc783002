# Settings for scripts/mutation.sh.
unleash:
  workers: 1
  # A slow machine must not pass off a surviving mutant as a timeout.
  timeout-coefficient: 30
  threshold:
    efficacy: 90
