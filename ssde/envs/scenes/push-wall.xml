<mujoco>
  <worldbody>
    <body name="object" pos="0 0.6 0.015">
      <inertial mass="0.75" pos="0 0 0" diaginertia="0.000880012 0.000880012 0.000880012"/>
      <freejoint/>
      <geom class="puck" type="cylinder" size="0.03 0.015"/>
      <site name="object"/>
    </body>
    <body name="wall" pos="0.1 0.75 0.05">
      <geom size="0.1 0.005 0.05" pos="0 0 0.005"/>
    </body>
  </worldbody>
  <custom>
    <numeric name="arm_qpos" data="2.083947881 -0.5702821527 -1.190967213 1.772583643 0.9669015849 1.153674948 2.403450453 -0.0001351156137 0.0001729247598"/>
    <numeric name="arm_qvel" data="-5.36508221 -0.07177672666 6.366974776 -3.744005937 1.875536934 -3.648469637 -1.543309053 -0.001287100376 -2.47848479e-05"/>
  </custom>
</mujoco>
