<mujoco>
  <worldbody>
    <body name="peg" pos="0 0.6 0.02">
      <inertial mass="0.1" pos="0 0 0" diaginertia="1e5 1e5 1e5"/>
      <joint type="slide" axis="1 0 0" range="0 0.3"/>
      <geom type="cylinder" size="0.02 0.04" quat="1 0 -1 0" rgba="0.9 0.45 0.1 1"/>
      <site name="object" pos="0.04 0 0"/>
    </body>
    <body name="box" pos="-0.22 0.6 0.05">
      <geom size="0.02 0.1 0.05" pos="0 0 0.06"/>
      <geom size="0.02 0.035 0.08" pos="0 0.065 0.03"/>
      <geom size="0.02 0.035 0.08" pos="0 -0.065 0.03"/>
    </body>
  </worldbody>
  <custom>
    <numeric name="arm_qpos" data="2.083954251 -0.5702323105 -1.190999246 1.772597336 0.9669740674 1.153695938 2.403392614 -0.0001360336794 0.0001729246109"/>
    <numeric name="arm_qvel" data="-5.364556324 -0.07153186461 6.366365658 -3.74426737 1.875608129 -3.648116285 -1.54295833 -0.001255322642 -2.478083665e-05"/>
  </custom>
</mujoco>
