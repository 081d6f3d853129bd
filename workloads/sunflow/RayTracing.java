import org.sunflow.SunflowAPI;
import org.sunflow.core.Display;
import org.sunflow.image.Color;
import org.sunflow.math.Matrix4;
import org.sunflow.math.Point3;
import org.sunflow.math.Vector3;
import org.sunflow.system.UI;

/**
 * Traces rays with Sunflow through a Cornell box that holds a cloud of matt, mirror and glass beads.
 *
 * <p>The live set is the scene, which never changes. The rendering threads allocate rays, points and colours at a high
 * rate, and nearly all die at once.
 */
final class RayTracing extends Driver {
    private static final String[] SHADERS = {"diffuse", "shiny_diffuse", "mirror", "glass"};
    private static final int HALF_ROOM = 60, STEPS_PER_UNIT = 100;

    /** Sunflow's threads finish their buckets in any order, and each writes its own pixels. */
    private static final class Picture implements Display {
        int[] pixels;
        private int width;

        @Override
        public void imageBegin(int width, int height, int bucketSize) {
            this.width = width;
            pixels = new int[width * height];
        }

        @Override
        public void imageUpdate(int left, int top, int columns, int rows, Color[] colours, float[] alphas) {
            for (int i = 0; i < columns * rows; i++)
                pixels[(top + i / columns) * width + left + i % columns] = colours[i].toRGBA(1);
        }

        @Override
        public void imagePrepare(int left, int top, int columns, int rows, int thread) {}

        @Override
        public void imageFill(int left, int top, int columns, int rows, Color colour, float alpha) {}

        @Override
        public void imageEnd() {}
    }

    private final int threads = threadsParameter(), beads = parameter("beads"), side = parameter("side", 1, 16384);
    private SunflowAPI scene;

    private RayTracing(String[] arguments) {
        super(arguments);
    }

    public static void main(String[] arguments) throws Exception {
        new RayTracing(arguments).run();
    }

    @Override
    void setUp(Input input) {
        UI.set(null);
        scene = new SunflowAPI();
        addCamera();
        addRoom();
        addBeads(input);
        render(1); // builds the hierarchy of bounding volumes
    }

    @Override
    void iterate(Input input, Checksum checksum) {
        for (int pixel : render(side)) {
            require(pixel != 0, "a pixel was not rendered");
            checksum.add(pixel);
        }
    }

    private void addCamera() {
        Point3 eye = new Point3(0, -3.4f * HALF_ROOM, 0);
        scene.parameter("transform", Matrix4.lookAt(eye, new Point3(0, 0, 0), new Vector3(0, 0, 1)));
        scene.parameter("fov", 45f);
        scene.camera("camera", "pinhole");
    }

    private void addRoom() {
        scene.parameter("corner0", new Point3(-HALF_ROOM, -HALF_ROOM, -HALF_ROOM));
        scene.parameter("corner1", new Point3(HALF_ROOM, HALF_ROOM, HALF_ROOM));
        scene.parameter("leftColor", null, 0.8f, 0.25f, 0.25f);
        scene.parameter("rightColor", null, 0.25f, 0.25f, 0.8f);
        for (String wall : new String[] {"topColor", "bottomColor", "backColor"})
            scene.parameter(wall, null, 0.7f, 0.7f, 0.7f);
        scene.parameter("radiance", null, 15, 15, 15);
        scene.parameter("samples", 4);
        scene.light("room", "cornell_box");
    }

    private void addBeads(Input input) {
        for (String shader : SHADERS)
            scene.shader(shader, shader);
        scene.geometry("bead", "sphere");
        float radius = (float) (HALF_ROOM / 3.0 / Math.sqrt(beads)); // hides as much of the room whatever their number
        for (int bead = 0; bead < beads; bead++) {
            Matrix4 place = Matrix4.translation(coordinate(input), coordinate(input), coordinate(input));
            scene.parameter("transform", place.multiply(Matrix4.scale(radius)));
            scene.parameter("shaders", input.pick(SHADERS));
            scene.instance("bead" + bead, "bead");
        }
    }

    private static float coordinate(Input input) {
        int reach = HALF_ROOM * 2 / 3 * STEPS_PER_UNIT;
        return (float) input.between(-reach, reach) / STEPS_PER_UNIT;
    }

    private int[] render(int pixels) {
        scene.parameter("camera", "camera");
        scene.parameter("accel", "bih");
        scene.parameter("resolutionX", pixels);
        scene.parameter("resolutionY", pixels);
        scene.parameter("bucket.size", 16);
        scene.parameter("threads", threads);
        scene.parameter("threads.lowPriority", false);
        scene.options(SunflowAPI.DEFAULT_OPTIONS);
        Picture picture = new Picture();
        scene.render(SunflowAPI.DEFAULT_OPTIONS, picture);
        return picture.pixels;
    }
}
