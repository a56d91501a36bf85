"""The two calls of ROS 2's cv_bridge that DISCO uses, for pip installs: the real one has no wheel."""

import array
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sensor_msgs.msg import Image

_LAYOUTS = {
    "rgb8": ("u1", 3),
    "mono8": ("u1", 1),
    "16UC1": ("u2", 1),
    "32FC1": ("f4", 1),
}


class CvBridgeError(TypeError):
    """An image cannot be converted."""


def _layout(encoding: str) -> tuple[np.dtype[Any], int]:
    if encoding not in _LAYOUTS:
        raise CvBridgeError(f"unsupported image encoding {encoding!r}")
    dtype, channels = _LAYOUTS[encoding]
    return np.dtype(dtype), channels


class CvBridge:
    def cv2_to_imgmsg(self, cvim: NDArray[Any], encoding: str, header: Any = None) -> Image:
        dtype, channels = _layout(encoding)
        height, width = cvim.shape[:2]
        if cvim.dtype != dtype or cvim.size != height * width * channels:
            raise CvBridgeError(f"a {cvim.dtype} array of shape {cvim.shape} is not {encoding}")
        message = Image(height=height, width=width, encoding=encoding, step=cvim.nbytes // height)
        message.is_bigendian = int(sys.byteorder == "big")
        message.data = array.array("B", cvim.tobytes())
        if header is not None:
            message.header = header
        return message

    def imgmsg_to_cv2(self, img_msg: Image) -> NDArray[Any]:
        dtype, channels = _layout(img_msg.encoding)
        stored = dtype.newbyteorder(">" if img_msg.is_bigendian else "<")
        shape = (img_msg.height, img_msg.width, channels)
        strides = (img_msg.step, channels * dtype.itemsize, dtype.itemsize)
        image = np.ndarray(shape, stored, img_msg.data, strides=strides).astype(dtype, copy=False)
        return image[..., 0] if channels == 1 else image
