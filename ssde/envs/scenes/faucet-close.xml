<mujoco>
  <worldbody>
    <body name="block" pos="0 0.8 0.05">
      <geom size="0.03 0.03 0.05" friction="1 0.1 0.002" margin="0.001"/>
    </body>
    <body name="faucet" pos="0 0.8 0.05">
      <inertial mass="0.09" pos="0 -0.05 0.065" diaginertia="8.175e-05 1.35e-05 8.175e-05"/>
      <joint type="hinge" pos="0 0 0.065" axis="0 0 1" range="-1.5708 1.5708" armature="0"/>
      <geom size="0.015 0.05 0.015" pos="0 -0.05 0.065" friction="1 0.1 0.002" margin="0.001" rgba="0.9 0.45 0.1 1"/>
      <site name="object" pos="0.015 -0.1 0.065"/>
    </body>
  </worldbody>
  <custom>
    <numeric name="arm_qpos" data="2.083954251 -0.5702323105 -1.190999246 1.772597336 0.9669740674 1.153695938 2.403392614 -0.0001360336794 0.0001729246109"/>
    <numeric name="arm_qvel" data="-5.364556324 -0.07153186461 6.366365658 -3.74426737 1.875608129 -3.648116285 -1.54295833 -0.001255322642 -2.478083665e-05"/>
  </custom>
</mujoco>
