tasks:
  - env: window-close
  - env: drawer-close
    steps: 10000
  - env: button-press
