<mujoco>
  <worldbody>
    <body name="lever" pos="-0.2 0.7 0.14">
      <inertial mass="0.1" pos="0 0 0" diaginertia="1e5 1e5 1e5"/>
      <joint type="slide" axis="0 0 1" range="-0.12 0"/>
      <geom size="0.05 0.03 0.02" margin="0.001" rgba="0.9 0.45 0.1 1"/>
      <site name="object" pos="0.05 0 0.02"/>
    </body>
    <body name="box" pos="-0.3 0.7 0.05" childclass="firm">
      <geom size="0.1 0.1 0.05" pos="0 0 0.16"/>
      <geom size="0.1 0.035 0.08" pos="0 0.065 0.08"/>
      <geom size="0.1 0.035 0.08" pos="0 -0.065 0.08"/>
    </body>
  </worldbody>
  <custom>
    <numeric name="arm_qpos" data="2.083950823 -0.5703165685 -1.190950494 1.772574282 0.9668391851 1.15365 2.403497401 -0.0001350270764 0.0001729248097"/>
    <numeric name="arm_qvel" data="-5.365735333 -0.07227324696 6.367705995 -3.743847735 1.875581621 -3.648499776 -1.543555017 -0.001290160527 -2.478365104e-05"/>
  </custom>
</mujoco>
