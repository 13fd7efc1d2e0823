<mujoco>
  <worldbody>
    <body name="object" pos="0 0.6 0.02">
      <inertial mass="0.01" pos="0 0 0" diaginertia="1e5 1e5 1e5"/>
      <freejoint/>
      <geom name="cube" class="puck" size="0.02 0.02 0.02"/>
      <site name="object"/>
    </body>
  </worldbody>
  <custom>
    <numeric name="arm_qpos" data="2.083937345 -0.570319995 -1.190941208 1.772570529 0.9668496916 1.153663017 2.403489284 -0.0001352718321 0.0001729248913"/>
    <numeric name="arm_qvel" data="-5.365242443 -0.07178586558 6.367316006 -3.743711201 1.875516354 -3.648768612 -1.543464987 -0.001281694552 -2.478882055e-05"/>
  </custom>
</mujoco>
