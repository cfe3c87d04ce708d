import java.lang.reflect.Field;
import java.util.Map;

/** Prints every transition of the named classes' state machines, as fields between tabs. */
public class Transitions {
  public static void main(String[] names) throws ReflectiveOperationException {
    for (String name : names) {
      Class<?> owner = Class.forName(name);
      Object factory = read(owner, null, "stateMachineFactory");
      Map<?, ?> table = (Map<?, ?>) read(factory.getClass(), factory, "stateMachineTable");
      for (Object state : table.keySet()) {
        if (table.get(state) instanceof Map<?, ?> arcs) {
          for (Object event : arcs.keySet()) {
            print(owner.getSimpleName() + "\t" + state + "\t" + event, arcs.get(event));
          }
        }
      }
    }
  }

  private static void print(String pair, Object arc) throws ReflectiveOperationException {
    Class<?> kind = arc.getClass();
    boolean single = kind.getSimpleName().startsWith("Single");
    Object targets = read(kind, arc, single ? "postState" : "validPostStates");
    System.out.println(pair + "\t" + targets + "\t" + (read(kind, arc, "hook") != null));
  }

  private static Object read(Class<?> owner, Object instance, String name)
      throws ReflectiveOperationException {
    Field field = owner.getDeclaredField(name);
    field.setAccessible(true);
    return field.get(instance);
  }
}
