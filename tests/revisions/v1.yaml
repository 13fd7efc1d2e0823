# Tasks with no loose object: its contacts would amplify rounding.
reward_version: v1
tasks: [faucet-close, window-close]
