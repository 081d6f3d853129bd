image { resolution 96 64 aa 0 1 filter gaussian }
camera { type pinhole eye 0 -9 3 target 0 0 1 up 0 0 1 fov 45 aspect 1.5 }
light { type point color 1 0.9 0.8 power 3000 p 4 -5 8 }
shader { name clay type diffuse diff 0.7 0.4 0.3 }
shader { name glass type glass eta 1.5 color 0.8 0.9 1 }
shader { name steel type mirror refl 0.8 0.8 0.8 }
object { shader clay type plane p 0 0 0 n 0 0 1 }
object { shader glass type sphere c -1.2 -1 1 r 1 }
object { shader steel type sphere c 1.3 1 1.4 r 1.4 }
