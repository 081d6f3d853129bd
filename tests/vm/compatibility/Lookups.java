import java.lang.invoke.*;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.*;

/** Every kind of lookup finds, in a class of the application's, just what it may. */
public class Lookups {
    public static class Target {
        public static int counter;
        public int field;
        private int secret;

        public Target() {}
        private Target(int secret) { this.secret = secret; }

        public static Target make() { return new Target(1); }
        public Target self() { return this; }
        protected Target guarded() { return this; }
        Target local() { return this; }
    }

    static class Hidden {
        public Hidden() {}
    }

    interface Search { Object find(Lookup lookup) throws ReflectiveOperationException; }

    static List<Search> searches(Class<?> target) {
        MethodType returnsTarget = MethodType.methodType(target);
        return List.of(
                lookup -> lookup.findConstructor(target, MethodType.methodType(void.class)),
                lookup -> lookup.findStatic(target, "make", returnsTarget),
                lookup -> lookup.findVirtual(target, "self", returnsTarget),
                lookup -> lookup.findGetter(target, "field", int.class),
                lookup -> lookup.findStaticVarHandle(target, "counter", int.class),
                lookup -> lookup.unreflect(target.getMethod("self")),
                lookup -> lookup.findVirtual(target, "guarded", returnsTarget),
                lookup -> lookup.findVirtual(target, "local", returnsTarget),
                lookup -> lookup.findGetter(target, "secret", int.class),
                lookup -> lookup.findConstructor(target, MethodType.methodType(void.class, int.class)),
                lookup -> lookup.findConstructor(Hidden.class, MethodType.methodType(void.class)),
                lookup -> lookup.findVirtual(target, "absent", returnsTarget));
    }

    /** A letter for each search: + if it succeeds, or else the first of its exception's name. */
    static void show(String name, Lookup lookup, Class<?> target) {
        StringBuilder outcomes = new StringBuilder();
        for (Search search : searches(target)) {
            try {
                search.find(lookup);
                outcomes.append('+');
            } catch (ReflectiveOperationException e) {
                outcomes.append(e.getClass().getSimpleName().charAt(0));
            }
        }
        System.out.println(outcomes + " " + name);
    }

    static Class<?> copyOfTarget() throws Exception {
        var classes = Lookups.class.getProtectionDomain().getCodeSource().getLocation();
        return new java.net.URLClassLoader(new java.net.URL[] {classes}, null).loadClass(Target.class.getName());
    }

    public static void main(String[] arguments) throws Exception {
        Lookup full = MethodHandles.lookup(), open = MethodHandles.publicLookup();
        show("full", full, Target.class);
        show("without private", full.dropLookupMode(Lookup.PRIVATE), Target.class);
        show("without package", full.dropLookupMode(Lookup.PACKAGE), Target.class);
        show("without any", full.dropLookupMode(Lookup.PUBLIC), Target.class);
        show("moved to java.base", full.in(String.class), Target.class);
        show("public", open, Target.class);
        show("public, moved", open.in(Lookups.class), Target.class);
        for (int i = 0; i < 2; i++) {
            Class<?> copy = copyOfTarget();
            show("public, in another loader", open, copy);
            show("private, in another loader", MethodHandles.privateLookupIn(copy, full), copy);
        }
    }
}
