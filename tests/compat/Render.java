import org.sunflow.SunflowAPI;
import org.sunflow.core.display.FileDisplay;
import org.sunflow.system.UI;

/** Traces the rays of room.sc on two threads. */
public class Render {
    public static void main(String[] arguments) {
        UI.set(null);
        SunflowAPI api = new SunflowAPI();
        if (!api.include(arguments[0] + "/room.sc"))
            throw new AssertionError("the scene is malformed");
        api.parameter("threads", 2);
        api.options(SunflowAPI.DEFAULT_OPTIONS);
        api.render(SunflowAPI.DEFAULT_OPTIONS, new FileDisplay("room.png"));
        if (new java.io.File("room.png").length() < 2000)
            throw new AssertionError("the picture is blank");
    }
}
