from glob import glob
from xml.etree import ElementTree

from setuptools import find_packages, setup

PACKAGE = "acoustic_localizer"
NODES = ["audio_node", "head_turn_node", "localizer_node", "simulated_head_node", "trainer_node"]
manifest = ElementTree.parse("package.xml")

setup(
    name=PACKAGE,
    version=manifest.findtext("version"),
    description=manifest.findtext("description"),
    license=manifest.findtext("license"),
    python_requires=">=3.10",  # A node runs on its ROS distribution's Python, which is 3.10 on Humble.
    packages=find_packages(include=[PACKAGE, f"{PACKAGE}.*"]),
    package_data={"": ["*.npz", "presets/*.yaml"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{PACKAGE}"]),
        (f"share/{PACKAGE}", ["package.xml"]),
        (f"share/{PACKAGE}/launch", glob("launch/*.launch.py")),
        (f"share/{PACKAGE}/config", glob("config/*")),
        # `ros2 run` and `ros2 launch` look here. As data, the nodes arrive under pip as well as under colcon.
        (f"lib/{PACKAGE}", [f"scripts/{node}" for node in NODES]),
    ],
    install_requires=[
        "libconf",
        "numpy>=1.21",
        "pyyaml",
        "scipy>=1.8",
        "sounddevice",
        "soundfile",
        "soundfile<0.13; python_version<'3.11'",  # Later ones fail to import beside Humble's numpy 1.21.
        "tqdm",
    ],
    extras_require={
        "bags": ["rosbags"],
        "benchmarks": ["matplotlib", "pyroomacoustics>=0.11,<0.12", "pystoi", "threadpoolctl"],
        "plot": ["matplotlib"],
        "sofa": ["sofar>=1.2"],
        "test": ["pyroomacoustics>=0.11,<0.12", "pytest", "sofar>=1.2"],
        "training": ["pyroomacoustics>=0.11,<0.12", "torch>=2.16,<2.17"],
        "whisper": ["faster-whisper", "jiwer", "torch", "transformers"],  # The last two only convert the model.
    },
    entry_points={
        "console_scripts": [
            f"acoustic-localizer = {PACKAGE}.cli.main:main",
            *(f"{node} = {PACKAGE}.ros.{node}:main" for node in NODES),
        ]
    },
    zip_safe=False,
)
