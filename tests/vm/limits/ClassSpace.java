// flags: -Xmx256m
import java.lang.ref.Reference;

/** Each subclass takes a vtable's worth of class space. What small ones have left serves larger ones. */
public class ClassSpace {
    static ClassFiles fill(int methods, int megabytes) {
        ClassFiles loader = new ClassFiles();
        loader.define("Base", "java/lang/Object", 0, methods);
        for (long i = 0; i < ((long) megabytes << 20) / (8L * methods); i++) loader.define("Sub" + i, "Base", 0, 0);
        return loader;
    }

    public static void main(String[] args) {
        ClassFiles[] kept = new ClassFiles[20]; // so that the free space lies between live classes
        for (int methods = 1000, i = 0; i < kept.length; i++, methods += methods / 7) {
            ClassFiles garbage = fill(methods, 50);
            kept[i] = fill(10, 0);
            Reference.reachabilityFence(garbage);
        }
        System.out.println("1000 MB of classes came and went");
        try {
            fill(20_000, 1100);
        } catch (OutOfMemoryError e) {
            System.out.println(e);
        }
        fill(30_000, 100);
        System.out.println("the space is used again");
        Reference.reachabilityFence(kept);
    }
}
