"""How a behaviour steers the target. The topics set parameters, so that those always show what holds."""

import math

import numpy as np
from geometry_msgs.msg import PointStamped
from rclpy.parameter import Parameter
from std_msgs.msg import Int32
from std_srvs.srv import Trigger

from ..array.directions import to_angles
from ..pose import HOME
from .ears import Ears
from .node import BaseNode


class AttentionTopics:
    def __init__(self, node: BaseNode, ears: Ears) -> None:
        self._node, self._ears = node, ears
        node.create_subscription(Int32, "~/hold_id", lambda message: self._hold(message.data), 10)
        node.create_subscription(PointStamped, "~/hold_point", self._on_point, 10)
        node.create_service(Trigger, "~/release", self._on_release)

    def _hold(self, id: int = 0, bearing: list[float] | None = None) -> None:
        values = [Parameter("held_id", value=id), Parameter("held_bearing_deg", value=bearing or "")]
        if not (result := self._node.set_parameters_atomically(values)).successful:
            self._node.get_logger().warning(f"the target is not held: {result.reason}")

    def _on_point(self, message: PointStamped) -> None:
        frame, ours = message.header.frame_id, self._ears.viewpoint.frame
        pose = HOME if frame in (ours, "") else self._ears.transforms and self._ears.transforms.newest(ours, frame)
        if not pose:
            self._node.get_logger().warning(
                f"the target is not held: cannot place {frame} in {ours}; set `fixed_frame`"
            )
            return
        point = pose.position + pose.orientation @ [message.point.x, message.point.y, message.point.z]
        self._hold(bearing=[math.degrees(angle) for angle in to_angles(point - np.array(self._ears.viewpoint.centre))])

    def _on_release(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._hold()
        response.success = True
        return response
