tasks:
  - env: gym:Pendulum-v1
    description: Swing a pendulum up under normal gravity.
  - env: gym:Pendulum-v1
    kwargs: { g: 4.0 }
    description: Swing a pendulum up under weak gravity.
  - env: gym:Pendulum-v1
    kwargs: { g: 14.0 }
    description: Swing a pendulum up under strong gravity.
