import org.sunflow.SunflowAPI;
import org.sunflow.core.display.FileDisplay;
import org.sunflow.math.*;
import org.sunflow.system.UI;

/** Traces the rays of a glass and a steel ball on a floor, on two threads. */
public class Render {
    static final SunflowAPI api = new SunflowAPI();

    static void place(String shader, String name, Matrix4 transform) {
        api.shader(name + ".shader", shader);
        api.parameter("shaders", name + ".shader");
        api.parameter("transform", transform);
        api.instance(name + ".instance", name);
    }

    public static void main(String[] arguments) {
        UI.set(null);
        api.parameter("transform", Matrix4.lookAt(new Point3(0, -9, 3), new Point3(0, 0, 1), new Vector3(0, 0, 1)));
        api.parameter("fov", 45f);
        api.parameter("aspect", 1.5f);
        api.camera("camera", "pinhole");
        api.parameter("center", new Point3(4, -5, 8));
        api.parameter("power", null, 900, 800, 700);
        api.light("lamp", "point");

        api.parameter("normal", new Vector3(0, 0, 1));
        api.geometry("floor", "plane");
        place("diffuse", "floor", Matrix4.IDENTITY);
        api.geometry("left", "sphere");
        place("glass", "left", Matrix4.translation(-1.2f, -1, 1));
        api.geometry("right", "sphere");
        place("mirror", "right", Matrix4.translation(1.3f, 1, 1));

        api.parameter("camera", "camera");
        api.parameter("resolutionX", 192);
        api.parameter("resolutionY", 128);
        api.parameter("aa.max", 1);
        api.parameter("threads", 2);
        api.options(SunflowAPI.DEFAULT_OPTIONS);
        api.render(SunflowAPI.DEFAULT_OPTIONS, new FileDisplay("balls.png"));
        if (new java.io.File("balls.png").length() < 2000)
            throw new AssertionError("the picture is blank");
    }
}
