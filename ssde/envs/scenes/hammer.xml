<mujoco>
  <worldbody>
    <body name="hammer" pos="0 0.6 0.02" childclass="tool">
      <inertial mass="1" pos="0 0 0" diaginertia="1e5 1e5 1e5"/>
      <joint type="free" damping="0.0005"/>
      <geom type="cylinder" size="0.02 0.1" quat="1 0 -1 0"/>
      <geom size="0.02 0.04 0.02" pos="0.12 0 0" rgba="0.2 0.2 0.2 1"/>
      <site name="object"/>
      <site name="hammer_head" pos="0.12 0 0"/>
    </body>
    <body name="nail" pos="0.24 0.71 0.11">
      <inertial mass="1" pos="0 0 0" diaginertia="1e5 1e5 1e5"/>
      <joint type="slide" axis="0 1 0" range="0 0.1"/>
      <geom type="cylinder" size="0.01 0.05" quat="1 1 0 0" rgba="0.9 0.9 0.9 1"/>
      <geom class="tool" type="cylinder" size="0.03 0.005" pos="0 -0.055 0" quat="1 1 0 0" rgba="0.9 0.9 0.9 1"/>
      <site name="nail_head" pos="0 -0.06 0"/>
    </body>
    <body name="box" pos="0.24 0.85 0.05" childclass="firm">
      <geom size="0.1 0.1 0.05"/>
      <geom size="0.1 0.1 0.05" pos="0 0 0.12"/>
      <geom size="0.045 0.1 0.01" pos="0.055 0 0.06"/>
      <geom size="0.045 0.1 0.01" pos="-0.055 0 0.06"/>
    </body>
  </worldbody>
  <custom>
    <numeric name="arm_qpos" data="2.083939173 -0.570343336 -1.190932652 1.772560515 0.9668075729 1.153650205 2.403521345 -0.0001362946173 0.0001729249394"/>
    <numeric name="arm_qvel" data="-5.36563179 -0.07211288657 6.367920753 -3.743458747 1.875562458 -3.648941491 -1.543568504 -0.001246280891 -2.478901661e-05"/>
  </custom>
</mujoco>
