<!-- What all ten tasks share. `scene.py` adds Meta-World's arm, and gives its bodies what is listed under <arm>. -->
<mujoco>
  <compiler angle="radian" inertiafromgeom="false"/>
  <option timestep="0.0025" iterations="50" tolerance="1e-10" jacobian="dense" cone="elliptic">
    <flag nativeccd="disable"/> <!-- MuJoCo 2 collided convex shapes with libccd. -->
  </option>
  <visual>
    <global bvactive="false"/> <!-- A viewer's flags, which every step would clear. -->
    <headlight ambient="0.4 0.4 0.4"/>
  </visual>
  <default>
    <geom type="box" solimp="1 1 0" rgba="0.45 0.5 0.58 1"/>
    <joint armature="0.1" damping="1"/>
    <site group="5"/>
    <position kp="400" ctrlrange="-1 1"/>
    <default class="xyz_base">
      <geom group="3"/>
    </default>
    <default class="drawn">
      <geom contype="0" conaffinity="0"/>
    </default>
    <default class="claw">
      <geom size="0.045 0.003 0.015" condim="4" margin="0.001" rgba="0.95 0.95 0.95 1"/>
      <default class="pad">
        <geom friction="2 0.1 0.002" solref="0.01 1" solimp="0.9 0.9 0.01"/>
      </default>
    </default>
    <default class="tool">
      <geom solimp="0.998 0.998 0.001" rgba="0.9 0.45 0.1 1"/>
    </default>
    <default class="firm">
      <geom solref="0.01 1" solimp="0.99 0.99 0.01"/>
      <default class="rough">
        <geom friction="1 0.1 0.002"/>
        <default class="puck">
          <geom condim="4" rgba="0.9 0.45 0.1 1"/>
        </default>
      </default>
    </default>
  </default>
  <asset>
    <texture type="skybox" builtin="flat" rgb1="1 1 1" rgb2="1 1 1" width="8" height="8"/>
  </asset>
  <worldbody>
    <light directional="true" castshadow="false" diffuse="0.4 0.4 0.4" dir="-1 1 -2"/>
    <geom name="table" type="plane" size="0.6 0.7 0.5" pos="0 0.5 0" friction="2 0.1 0.002" rgba="0.72 0.62 0.48 1"/>
    <site name="goal" pos="0 0 1" size="0.018" group="0" rgba="0.1 0.75 0.3 1"/>
  </worldbody>
  <equality>
    <weld body1="mocap" body2="hand" solref="0.02 1"/>
  </equality>
  <actuator>
    <position joint="r_close"/>
    <position joint="l_close"/>
  </actuator>

  <arm>
    <body name="head">
      <geom type="sphere" size="0.18" pos="0 0 0.08"/>
    </body>
    <body name="right_l2">
      <geom type="cylinder" size="0.06 0.17" pos="0 0 0.08"/>
    </body>
    <body name="right_l4">
      <geom type="cylinder" size="0.045 0.15" pos="0 0 0.11"/>
    </body>
    <body name="right_l5">
      <geom type="sphere" size="0.06" pos="0 0 0.1"/>
    </body>
    <body name="right_l6">
      <geom type="mesh" mesh="l6" contype="4" conaffinity="2"/>
      <geom type="cylinder" size="0.055 0.025" pos="0 0.015 -0.01"/>
    </body>
    <body name="right_hand">
      <geom type="mesh" mesh="eGripperBase" pos="0 0 0.03"/>
      <geom type="cylinder" size="0.035 0.014" pos="0 0 0.015"/>
    </body>
    <body name="hand">
      <inertial mass="0.08635" pos="-0.05 0 0" diaginertia="8.77891666667e-05 1.43916666667e-06 8.77891666667e-05"/>
      <geom size="0.005 0.055 0.005" pos="-0.05 0 0" friction="2 0.1 0.002" group="0"/>
      <site name="hand"/>
    </body>
    <body name="rightclaw">
      <inertial mass="0.0162" pos="0 0 0" diaginertia="1.2636e-06 1.215e-05 1.09836e-05"/>
      <geom class="claw"/>
      <site name="right_fingertip" pos="0.045 0 0"/>
    </body>
    <body name="rightpad">
      <inertial mass="0.0162" pos="0 0 0" diaginertia="1.2636e-06 1.215e-05 1.09836e-05"/>
      <geom class="pad"/>
    </body>
    <body name="leftclaw">
      <inertial mass="0.0162" pos="0 0 0" diaginertia="1.2636e-06 1.215e-05 1.09836e-05"/>
      <geom class="claw"/>
      <site name="left_fingertip" pos="0.045 0 0"/>
    </body>
    <body name="leftpad">
      <inertial mass="0.0162" pos="0 0 0" diaginertia="1.2636e-06 1.215e-05 1.09836e-05"/>
      <geom class="pad"/>
    </body>
  </arm>
</mujoco>
