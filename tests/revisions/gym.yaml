tasks:
  - { env: "gym:tests.probes:Follow-v0", description: Push the puck to a goal. }
  - { env: "gym:tests.probes:Oppose-v0", description: Unplug a peg sideways. }
