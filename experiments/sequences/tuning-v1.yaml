# For tuning: the first three tasks of CW10-v1 that independent agents learn at the `matched` preset.
reward_version: v1
tasks: [hammer, faucet-close, push-back]
